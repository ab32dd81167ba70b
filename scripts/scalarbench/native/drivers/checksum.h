#pragma once

/* SUPERCOP's checksum of the subject after that many rounds. Returns 0 unless a call refused. */
int checksum(unsigned char state[32], long rounds);

/* For a primitive without a model: ends the program unless an output that is one of the inputs,
 * and batches if there are any, give what single calls on separate buffers do. */
void require_consistency(void);
