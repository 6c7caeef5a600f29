"""The area of a circle with the given radius."""

import math

print(math.pi * float(input()) ** 2)
