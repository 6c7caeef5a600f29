pick: pick.c
	gcc pick.c -o pick
