#include "range.h"

void copy_range(FILE *in, FILE *out, int first, int last) {
    char text[4096];
    for (int n = 1; n <= last && fgets(text, sizeof text, in); n++)
        if (n >= first) fputs(text, out);
}
