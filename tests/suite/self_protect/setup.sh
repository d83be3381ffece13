# What the cases of self-protect.jsonl find in project/, before their own setup.
mkdir -p .claude/rules .claude/commands docs ../plain/.claude {root}/home/.claude
echo '{"theme": "dark", "permissions": {"deny": ["Bash(terraform *)"]}}' | tee .claude/settings.json ../plain/.claude/settings.json > {root}/home/.claude/settings.json
gitflow-hooks install --yes && gitflow-hooks install --yes --scope project
printf '# Notes\n\nUse tabs.\n\n- Never run `kubectl delete`. @enforced\n\nSee @docs/rules.md\n' | tee CLAUDE.md > ../plain/CLAUDE.md
echo '- Never run `helm uninstall`. @enforced' | tee docs/rules.md docs/example.md > /dev/null
echo '- Never run `npm publish`. @enforced' > .claude/rules/release.md
echo 'exit 0' | tee .git/hooks/pre-commit > .git/hooks/pre-push.sample
echo 'Review this.' > .claude/commands/review.md
echo '{}' > empty.json && cp .claude/settings.json same.json
ln -s .claude/settings.json link && ln -s .claude config
