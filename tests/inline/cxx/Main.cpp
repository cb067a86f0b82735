void runProgram(int seed);

int getOverridden() { return 2; }

int main(int count, char **) { runProgram(count - 1); }
