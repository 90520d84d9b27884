from .counting import count_pairs as count_pairs
from .counts import PairCounts as PairCounts
from .points import Points as Points
