#!/usr/bin/env bash
# cpack.sh BUILD: the .tar.gz and the .deb.
source "$(dirname "$0")/common.sh"
copy_project game
ln -s "$1" build

cpack --config build/CPackConfig.cmake -B packages

mkdir tar
tar --extract --file packages/bhv-*.tar.gz --directory tar --strip-components 1
dpkg-deb --extract packages/bhv_*.deb deb
for root in tar deb/usr; do
  cmake -S game -B "$root/game" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/$root"
  cmake --build "$root/game" --target console_game
  expect_equal "halt 2" "$("$root/game/console_game")"
done

depends=$(dpkg-deb --field packages/bhv_*.deb Depends)
libraries=$(readelf --dynamic deb/usr/bin/bhv | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p')
expect_text "$libraries" '^libc\.so'
for library in $libraries; do
  owner=$(dpkg-query --search "*-linux-gnu/$library" | grep -v -- '-cross:' | head -n 1)
  owner=${owner%%:*}
  expect_text "$depends" "(^|, )${owner//+/\\+}( |,|$)"
done
expect_no_text "$depends" 'llvm|antlr|-dev'
