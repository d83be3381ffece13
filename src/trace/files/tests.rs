use std::fs;

use super::*;
use crate::trace::Access;

/// The actions of `line` in a folder that holds `dir/a.sql`, `dir/b.txt` and `f`, as `r:`, `w:` and `d:` paths.
fn actions(line: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("dir")).unwrap();
    for file in ["dir/a.sql", "dir/b.txt", "f"] {
        fs::write(folder.path().join(file), "").unwrap();
    }
    let mut words = shlex::split(line).unwrap().into_iter().map(Word::from);
    let command = Command { program: words.next().unwrap(), args: words.collect() };
    let show = |action: FileAction| {
        let access = match action.access {
            Access::Read => 'r',
            Access::Write(_) => 'w',
            Access::Delete => 'd',
        };
        let path = action.path.strip_prefix(folder.path()).unwrap().display().to_string();
        format!("{access}:{path}{}", if action.recursive { "/**" } else { "" })
    };
    touched_by(&command, folder.path(), None).into_iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn programs_touch_the_files_that_they_name() {
    for (line, expected) in [
        ("cat -n a - b", "r:a r:b"),
        ("tail -n 20 a", "r:a"),
        ("grep -rn -A 2 secret dir", "r:dir/**"),
        ("grep -e one -e two a", "r:a"),
        ("rg -g '*.rs' .env", ""),
        ("jq .version a", "r:a"),
        ("yq -i .a=1 a", "w:a"),
        ("source .env now", "r:.env"),
        ("sort -o out a", "w:out r:a"),
        ("sed -n 1,20p a", "r:a"),
        ("sed -Ei.safe s/a/b/ a b", "w:a w:b"),
        ("sed -i '' -e s/a/b/ a", "w:a"),
        ("sed --in-place=.bak s/a/b/ a", "w:a"),
        ("perl -pi -e s/a/b/ a", "w:a"),
        ("perl script.pl a", ""),
        ("awk -F: '{print}' n=1 a", "r:a"),
        ("gawk -i inplace 1 a", "w:a"),
        ("tee -a a /dev/null", "w:a"),
        ("cp a b", "r:a w:b"),
        ("cp x/a dir", "r:x/a w:dir/a"),
        ("cp -rt new a", "r:a/** w:new/a/**"),
        ("mv f dir/", "w:dir/f d:f"),
        ("mv dir new", "w:new/** d:dir/**"),
        ("ln -sf ../a link", "w:link"),
        ("rsync -a dir/ host:dir", "r:dir/**"),
        ("tar czf out.tgz dir", "w:out.tgz r:dir/**"),
        ("tar -xf in.tar -C dir", "r:in.tar w:dir"),
        ("dd if=a of=b bs=1", "r:a w:b"),
        ("rm -fr -- -a", "d:-a/**"),
        ("chmod -R 600 dir", "w:dir/**"),
        ("chmod -x f", "w:f"),
        ("mkdir -p dir new", "w:new"),
        ("curl -fsSLo out https://example.com", "w:out"),
        ("git rm -r dir", "d:dir/**"),
        ("git rm --cached f", ""),
        ("git mv -n f g", ""),
        ("git mv f g", "w:g d:f"),
        ("git restore --staged f", ""),
        ("git checkout main -- f", "w:f"),
        ("git checkout main f", "w:f"),
        ("git checkout f", "w:f"),
        ("git checkout -b new main", ""),
        ("rsync -a --delete new/ dir/", "r:new/** w:dir/** w:dir/**"),
        ("git show HEAD:f", "r:f"),
        ("find . -name '*.sql' -delete", "d:dir/a.sql/**"),
        ("find . -name '*.pyc' -delete", ""),
        ("find dir -type f -delete", "d:dir/**"),
        ("find dir -mtime +3 -delete", "d:dir"),
        ("find dir -name '*.txt' -exec sed -i s/a/b/ {} +", "w:dir/b.txt/**"),
        ("find dir -name '*.txt'", ""),
        ("ls dir", ""),
    ] {
        assert_eq!(actions(line), expected, "{line}");
    }
}

#[test]
fn tee_writes_its_input() {
    let command = Command { program: "tee".into(), args: vec!["a".into()] };
    let [action] = touched_by(&command, Path::new("/"), Some(&"text".into())).try_into().unwrap();
    assert_eq!(action.access, Access::Write(Change::Replace("text".into())));
}
