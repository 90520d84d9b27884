from .fit import LuminosityFunction as LuminosityFunction
from .fit import fit_luminosity_function as fit_luminosity_function
