all:
	cc -o pick hw3.c
