build: cargo build --release --quiet --target-dir target
run: target/release/bot
