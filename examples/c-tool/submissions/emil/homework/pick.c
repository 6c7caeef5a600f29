#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 4 && argc != 5) {
        fputs("usage: pick FROM TO FILE [OUT]\n", stderr);
        exit(2);
    }
    FILE *source = fopen(argv[3], "r"), *target = argv[4] ? fopen(argv[4], "w") : stdout;
    int row = 1, c;
    while ((c = fgetc(source)) != EOF) {
        if (atoi(argv[1]) <= row && row <= atoi(argv[2])) fputc(c, target);
        if (c == '\n') row++;
    }
    return 0;
}
