/* The drive pass, which is compiled for the baseline alone. Where GCC 12 packs a sum and a difference of a
 * body's doubles into one vector, it fuses them with their products, contraction or not. tests/layers looks
 * for such instructions. */
#include "kernels/cpu/passes.h"

void pt_drive_on_cpu(const pt_drive_args *args, uint32_t begin, uint32_t end) {
    for (uint32_t driver = begin; driver < end; driver++) {
        pt_note_gains(args, driver);
        for (int stage = 0; stage < PT_DRIVE_STAGES; stage++)
            pt_drive(args, driver, stage, (pt_drive_lane){.lanes = 1});
    }
}
