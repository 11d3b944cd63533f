# shellcheck shell=dash
# For board/run --debian: the packages are on a card in the other slot. Debian's
# /usr takes the place of ours, and its other files go wherever we have none.
mkdir /debian
await_device /dev/mmcblk0 && mount -t ext2 -o noatime /dev/mmcblk0 /debian || exit
mv /usr/bin /board
ln -sf /board/* /debian/usr/bin
cp /usr/lib/arm-linux-gnueabihf/librushmore.so.* /debian/usr/lib/arm-linux-gnueabihf
mount --bind /debian/usr /usr
for theirs in /debian/* /debian/etc/* /debian/bin/* /debian/sbin/*; do
	ours=${theirs#/debian}
	[ -e "$ours" ] || [ ! -e "$theirs" ] || ln -s "$theirs" "$ours"
done
