from .regions import equal_area_regions as equal_area_regions
from .replicates import bootstrap_multiplicities as bootstrap_multiplicities
from .replicates import jackknife_covariance as jackknife_covariance
from .replicates import jackknife_error as jackknife_error
from .replicates import replicate_rng as replicate_rng
