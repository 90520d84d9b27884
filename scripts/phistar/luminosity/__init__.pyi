from .binned import BinnedLF as BinnedLF
from .binned import binned_lf as binned_lf
from .models import DoubleSchechter as DoubleSchechter
from .models import Saunders as Saunders
from .models import Schechter as Schechter
