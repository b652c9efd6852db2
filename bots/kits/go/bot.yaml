build: go build -buildvcs=false -o bot .
run: ./bot
