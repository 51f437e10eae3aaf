//! End-to-end tests, in one program so that they link once.

mod bad_files;
mod baseline;
mod bundle;
mod cases;
mod command_line;
mod contracts;
mod formats;
mod ownir;
mod real_files;
mod samples;
mod selection;
mod stability;
mod suppression;
mod terminal;
