"""The greatest common divisor of two numbers."""

import math

print(math.gcd(*map(int, input().split())))
