int lost(void), spare;
int main(void) { return lost(); }
