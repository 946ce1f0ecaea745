CC = gcc-12
app: main.o idle.o
	$(CC) main.o idle.o -o app
