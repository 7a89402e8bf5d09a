//! What raygate learns of the installation.

mod assumptions;
mod installation;
