def test_the_demo_lands_and_refuses_whatever_the_users_settings(cli, sealed, tmp_path):
    (sealed / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n")
    result = cli("demo", cwd=tmp_path)
    assert result.code == 0
    for text in (
        "scripted",
        "Landed on main",
        "  verified: ",
        "not verified: 1 rewritten paragraph",
        "$46.56 → $46.65",
        "main is untouched",
        "First bad",
        "Restored 2 faults",
    ):
        assert text in result.out
    assert not list(tmp_path.iterdir())
