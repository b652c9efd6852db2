//! A bot for Skopa and Preferans. Change `choose`; eprintln! writes to the run's log.

mod json;

use json::Json;

/// Return one of `ask["legal"]`. `ask["view"]` is all that this seat knows; for chance, start from `ask["seed"]`.
fn choose<'a>(ask: &'a Json, hello: &Json) -> &'a str {
    let legal: Vec<&str> = ask["legal"].list().iter().map(Json::text).collect();
    if hello["game"].text() == "skopa" {
        // "7D:3B+4K" takes two cards, and "7D" none.
        return legal.iter().rev().max_by_key(|name| name.matches([':', '+']).count()).unwrap();
    }
    // Pass, stay, and play the last card that is allowed. The first move is a pass in "igra" and "kontra" too.
    match ask["view"]["phase"].text() {
        "defend" | "play" => legal[legal.len() - 1],
        _ => legal[0],
    }
}

fn main() -> std::io::Result<()> {
    let mut hello = Json::Null;
    for line in std::io::stdin().lines() {
        let ask = Json::parse(&line?).expect("the arena sends JSON");
        let id = ask["id"].whole();
        match ask["type"].text() {
            "act" => println!(r#"{{"id":{id},"move":{}}}"#, json::quote(choose(&ask, &hello))),
            _ => println!(r#"{{"id":{id}}}"#), // Rust flushes stdout at every line.
        }
        if ask["type"].text() == "hello" {
            hello = ask;
        }
    }
    Ok(())
}
