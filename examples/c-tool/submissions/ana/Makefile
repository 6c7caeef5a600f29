pick: main.o range.o
	$(CC) -o $@ $^

main.o range.o: range.h
