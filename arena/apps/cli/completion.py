import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that sets up tab completion in a shell.

    Put the example in your shell's start-up file. For fish, use `arena completion fish | source`.

    \b
    Example:
      eval "$(arena completion bash)"
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "arena", "_ARENA_COMPLETE").source())
