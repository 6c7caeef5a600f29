//! End-to-end tests of the binary, in one executable so that they link once.

mod case_files;
mod cases;
mod checkers;
mod ci;
mod commands;
mod comparing;
mod grade;
mod html;
mod interactive;
mod isolation;
mod languages;
mod layers;
mod library;
mod packages;
mod programs;
mod prompts;
mod released;
mod reports;
mod running;
mod scoring;
mod settings;
mod setups;
mod solvers;
mod stress;
mod support;
mod verifying;
