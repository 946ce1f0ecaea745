int lost(void);
int main(void) { return lost(); }
