// Reads a b-file and prints the checksum that ogsolve prints: two running 16-bit sums of the values.
#include <cstdint>
#include <cstdio>

int main() {
    uint16_t values = 0, sums = 0;
    unsigned value;
    while (scanf("%*u %u", &value) == 1) {
        values += value;
        sums += values;
    }
    printf("%X\n", uint32_t(sums) << 16 | values);
}
