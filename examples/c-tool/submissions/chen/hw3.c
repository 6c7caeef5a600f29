#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    FILE *f = argc == 4 || argc == 5 ? fopen(argv[3], "r") : NULL;
    if (f == NULL) {
        printf("Error!\n");
        return 0;
    }
    FILE *o = argc == 5 ? fopen(argv[4], "w") : stdout;
    char *line = NULL;
    size_t size = 0;
    int number = 0;
    while (getline(&line, &size, f) > 0)
        if (++number >= atoi(argv[1]) && number <= atoi(argv[2])) fprintf(o, "%s", line);
}
