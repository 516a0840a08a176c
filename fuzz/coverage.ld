/* cargo-fuzz instruments every crate, and stable Cargo has no flags for single packages. So the
   linker hides from libFuzzer what is only noise when the input is a generator's choices. */

/* Only Birdstrike's crates stay in the two tables that libFuzzer is given. */
SECTIONS {
  .ignored_counters : { *(EXCLUDE_FILE(*libbirdstrike_*.rlib:*) __sancov_cntrs) }
  .ignored_addresses : { *(EXCLUDE_FILE(*libbirdstrike_*.rlib:*) __sancov_pcs) }
} INSERT AFTER .data;

/* libFuzzer records the operands of each comparison, to try them as input bytes. That takes most
   of a run's time, and no byte of the input reaches the engine as it is. */
EXTERN(birdstrike_ignore_trace)
__sanitizer_cov_trace_cmp1 = birdstrike_ignore_trace;
__sanitizer_cov_trace_cmp2 = birdstrike_ignore_trace;
__sanitizer_cov_trace_cmp4 = birdstrike_ignore_trace;
__sanitizer_cov_trace_cmp8 = birdstrike_ignore_trace;
__sanitizer_cov_trace_const_cmp1 = birdstrike_ignore_trace;
__sanitizer_cov_trace_const_cmp2 = birdstrike_ignore_trace;
__sanitizer_cov_trace_const_cmp4 = birdstrike_ignore_trace;
__sanitizer_cov_trace_const_cmp8 = birdstrike_ignore_trace;
__sanitizer_cov_trace_switch = birdstrike_ignore_trace;
__sanitizer_cov_trace_pc_indir = birdstrike_ignore_trace;
