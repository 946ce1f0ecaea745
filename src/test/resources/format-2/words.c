int needle = 2;
