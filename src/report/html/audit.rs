//! The page of an audit: each proposal, with the outputs that the programs gave and who gave them.

use maud::{Markup, html};

use super::page::{PLAIN, footer, subject};
use super::widgets::{badge, out_of, prose, text, tile, verbatim};
use crate::model::{Audit, HeldBack, Proposal, ProposalOutcome, Report};
use crate::report::wording::audit as words;
use crate::support::text::{shell_words, shortened};
use crate::support::units::plural;

/// Of a longer input or answer, the page shows the start. Its file has the rest.
const MOST_CHARACTERS: usize = 4000;

pub fn page(report: &Report, audit: &Audit) -> String {
    let heading = subject(report);
    let share = |count: usize, all: usize| out_of(Some(count as f64), all as f64);
    let body = html! {
        div.sheet {
            header.top {
                div { p.kind { "Audit" } h1 { (heading) } }
                dl.tiles {
                    (tile("Pass the cases", share(report.results.len(), audit.programs)))
                    (tile("Fail on proposals", share(audit.stopped(), report.results.len())))
                    (tile("New inputs tried", html! { b { (audit.inputs_tried) } }))
                }
            }
            main {
                section.card {
                    p { (words::conclusion(report, audit).trim_end_matches([':', '.'])) "." }
                    @if let Some((advice, command)) = words::next_step(audit) {
                        p { (advice) }
                        figure.command { (verbatim(&command)) }
                    }
                    p.faint { "No grade has changed. Keep this page from students, as you do secret cases." }
                }
                @if let Some(failure) = &audit.reference_failure {
                    section.card {
                        p.notice { (words::REFERENCE_FAILS) }
                        (given(&failure.input, &failure.args))
                        figure.message { (verbatim(&failure.message)) }
                    }
                }
                @for proposal in &audit.proposals { (card(report, audit, proposal)) }
                @if let Some(held) = &audit.held_back { (held_back_card(report, held)) }
            }
            (footer(report))
        }
    };
    PLAIN.around(&format!("{heading} · Audit"), body)
}

fn card(report: &Report, audit: &Audit, proposal: &Proposal) -> Markup {
    let agreeing = report.results.len().saturating_sub(proposal.stops.len());
    html! {
        section.card {
            h2 { (text(&proposal.file)) " stops " (proposal.stops.len()) }
            @if let Some(unlike) = words::unlike(&proposal.unlike) { p.notice { (text(&unlike)) } }
            @if proposal.doubts_reference { p.notice { (words::REFERENCE_IN_DOUBT) } }
            (given(&proposal.input, &proposal.args))
            (stream(&format!("The reference's answer, shared by {}", plural(agreeing, "program")), &proposal.answer))
            ul.listing {
                @for outcome in &proposal.outcomes { (outcome_item(report, audit, outcome)) }
            }
        }
    }
}

fn held_back_card(report: &Report, held: &HeldBack) -> Markup {
    let names: Vec<_> = held.stops.iter().map(|id| words::program_name(report, id)).collect();
    html! {
        section.card {
            h2 { "Not proposed" }
            p { (words::held_back(held)) }
            (given(&held.input, &held.args))
            @if let Some(unlike) = words::unlike(&held.unlike) { p.notice { (text(&unlike)) } }
            p { (words::IF_ALLOWED) " It stops " (prose(&names.join("; "))) "." }
        }
    }
}

fn outcome_item(report: &Report, audit: &Audit, outcome: &ProposalOutcome) -> Markup {
    let names: Vec<_> = outcome.programs.iter().map(|id| words::program_name(report, id)).collect();
    html! {
        li {
            (badge(outcome.verdict))
            div {
                p { (prose(&names.join("; "))) }
                @if let Some(output) = &outcome.output {
                    (stream(&words::what_they_do(outcome, audit), output))
                }
                p.faint { (text(&outcome.message)) }
            }
        }
    }
}

fn given(input: &str, args: &[String]) -> Markup {
    html! {
        @if !args.is_empty() { (stream("Arguments", &shell_words(args))) }
        @if args.is_empty() || !input.is_empty() { (stream("Input", input)) }
    }
}

fn stream(label: &str, content: &str) -> Markup {
    let content = shortened(content.trim_end_matches('\n'), MOST_CHARACTERS);
    html! {
        figure {
            figcaption { (label) @if content.is_empty() { " (empty)" } }
            @if !content.is_empty() { (verbatim(&content)) }
        }
    }
}
