#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "${AUTOGRADER_DIR:-/autograder}/source"

# The languages of your students, and of your problem's checker. The bundled problems need none.
apt-get update -q
DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends \
    gcc g++ libc6-dev python3 default-jdk-headless

# The zip holds a release's archive, or the binary itself.
for archive in ojudge-*.tgz; do
    [[ ! -e $archive ]] || tar -xzf "$archive" --strip-components=1 --wildcards '*/ojudge'
done

# A zip may lose the run bit. A binary that cannot run here fails the build, not a student.
chmod +x ojudge
./ojudge --version
