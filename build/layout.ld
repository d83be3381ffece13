/* The kernel maps code in 64 KB stretches, so the guard pays for whatever lies beside the functions that it calls.
   This moves what a call seldom needs out of the way. The patterns match mangled names; one that matches nothing
   costs only a little memory. */
SECTIONS {
  .text.other_commands : {
    *(.text.*clap* .text.*schemars* .text.*annotate_snippets* .text.*similar* .text.*dialoguer* .text.*console*)
    *(.text.*jsonc_parser* .text.*json_patch* .text.*jsonptr* .text.*toml_edit* .text.*toml..ser* .text.*toml3ser*)
    *(.text.*tempfile* .text.*sha1* .text.*sha2* .text.*regex_lite*)
    *(.text.*backtrace* .text.*gimli* .text.*addr2line* .text.*miniz_oxide* .text.*rustc_demangle*)
    *(.text.*hooks5audit* .text.*hooks5check* .text.*hooks6doctor* .text.*hooks7pattern* .text.*hooks8settings*)
    *(.text.*hooks..audit* .text.*hooks..check* .text.*hooks..doctor* .text.*hooks..pattern* .text.*hooks..settings*)
    *(.text.*hooks..cli* .text.*cli*parse_and_run* .text.*hooks8overview*)
    *(.text.*report5check* .text.*report7install* .text.*report7explain* .text.*report6banner* .text.*report4scan*)
  }
  .text.markdown : {
    *(.text.*pulldown_cmark* .text.*directive*grammar* .text.*directive*markdown* .text.*directive*compile*)
  }
  .text.shell_parser : { *(.text.*shuck_*) }

  /* A panic ends the process in its hook, so nothing is ever unwound. */
  /DISCARD/ : { *(.eh_frame) }
} INSERT AFTER .text;
