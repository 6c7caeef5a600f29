#include <stdio.h>

void copy_range(FILE *in, FILE *out, int first, int last);
