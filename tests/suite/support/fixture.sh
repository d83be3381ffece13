# Builds the repositories that tests start from, in the current folder:
#   origin.git  the remote: main (its HEAD), develop, feature/42-add-caching, tag v1.0.0
#   project/    its clone, all three branches tracking, model gitflow; README.md, src/app.py
#   other/      another managed clone, on main
#   plain/      a repository with no policy file and no remote, on main
git init -q --bare --template= origin.git
git init -q --template= project
cd project
mkdir src .git/hooks .git/info
echo '# Project' > README.md
echo 'print(1)' > src/app.py
printf '[project]\nbranching-model = "gitflow"\n' > .gitflow-hooks.toml
git add -A && git commit -qm first && git tag v1.0.0
git switch -qc develop && echo 'print(2)' >> src/app.py && git commit -qam second
git switch -qc feature/42-add-caching && echo 'print(3)' >> src/app.py && git commit -qam third
git remote add origin ../origin.git
git push -q -u origin --all && git push -q --tags && git remote set-head origin main
cd ..
git clone -q --template= origin.git other
git -C other remote set-url origin ../origin.git
git init -q --template= plain
echo plain > plain/README.md && git -C plain add -A && git -C plain commit -qm first
