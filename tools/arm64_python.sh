#!/usr/bin/env bash
# Set up Debian's arm64 CPython in a folder, to run under qemu. Usage: arm64_python.sh FOLDER
# Writes FOLDER/python, and FOLDER/cross.ini for Meson. Changes nothing outside the folder.
set -euo pipefail
mkdir -p "$1"/{apt/lists/partial,apt/archives/partial,root/usr/lib}
cd "$1"

touch apt/status
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=true
     -o APT::Sandbox::User="$(id -un)" -o Dir::State="$PWD/apt" -o Dir::Cache="$PWD/apt"
     -o Dir::State::status="$PWD/apt/status")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends python3 libpython3-dev libstdc++6
ln -sfn usr/lib root/lib
for package in apt/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C root
done

# With -0, sys.executable is this script, so that tests can start interpreters of their own.
cat > python <<END
#!/bin/sh
export PYTHONHOME="$PWD/root/usr" OPENBLAS_NUM_THREADS=1
exec qemu-aarch64 -cpu neoverse-n1 -L "$PWD/root" -0 "$PWD/python" "$PWD/root/usr/bin/python3" "\$@"
END
chmod +x python

cat > cross.ini <<END
[binaries]
c = ['aarch64-linux-gnu-gcc', '-idirafter', '$PWD/root/usr/include']
strip = 'aarch64-linux-gnu-strip'
python = '$PWD/python'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END

version=$(./python -c 'import sysconfig; print(sysconfig.get_python_version())')
python3 -m pip install --quiet --disable-pip-version-check --upgrade --only-binary :all: \
    --python-version "$version" --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    --target root/usr/lib/python3/dist-packages numpy pytest pytest-xdist hypothesis gmpy2 scipy
