"""Names for the array types that kernels exchange."""

import numpy as np
from numpy.typing import NDArray

IndexArray = NDArray[np.int32]
IntegerArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]
