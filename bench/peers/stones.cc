// What a contestant submits for the Game of Stones.
#include <cstdio>

int main() {
    int count;
    long long n;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%lld", &n) == 1) puts(n % 7 < 2 ? "Second" : "First");
}
