"""Bots of one file in the compiled languages. Each plays the first legal move."""

C_BOT = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        const char *legal = strstr(line, "\"legal\":[\"");
        legal = legal ? legal + 10 : "\"";
        printf("{\"id\":%d,\"move\":\"%.*s\"}\n", atoi(strstr(line, "\"id\":") + 5), (int)strcspn(legal, "\""), legal);
        fflush(stdout);
    }
}
"""
JAVA_BOT = r"""
public class First {
    public static void main(String[] words) {
        var input = new java.util.Scanner(System.in);
        while (input.hasNextLine()) {
            String line = input.nextLine();
            String[] legal = line.split("\"legal\":\\[\"");
            String move = legal.length > 1 ? legal[1].split("\"")[0] : "";
            System.out.println("{\"id\":" + line.split("\"id\":")[1].split(",")[0] + ",\"move\":\"" + move + "\"}");
        }
    }
}
"""
RUST_BOT = r"""#![allow(unused)]
fn after<'a>(line: &'a str, mark: &str, end: char) -> &'a str {
    line.split(mark).nth(1).unwrap_or("").split(end).next().unwrap()
}
fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let id = i64::try_from(after(&line, "\"id\":", ',').parse::<u64>().unwrap()).unwrap(); // Edition 2021.
        println!("{{\"id\":{id},\"move\":\"{}\"}}", after(&line, "\"legal\":[\"", '"'));
    }
}
"""
GO_BOT = """package main
import ("encoding/json"; "os")
func main() {
    for input := json.NewDecoder(os.Stdin); ; {
        var ask struct { ID int64; Legal []string }
        if input.Decode(&ask) != nil { return }
        json.NewEncoder(os.Stdout).Encode(map[string]interface{}{"id": ask.ID, "move": append(ask.Legal, "")[0]})
    }
}
"""
