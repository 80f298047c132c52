#include "Vbench.h"

int main() {
    VerilatedContext context;
    context.randReset(2);
    context.randSeed(1);
    Vbench bench{&context};
    for (bench.clk = 0; !context.gotFinish(); bench.clk = !bench.clk) bench.eval();
}
