//! `docs/contributing/development.md` has the command that runs this.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| raygate::assert_sound(input));
