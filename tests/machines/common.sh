# shellcheck shell=bash
# Shared by scripts/test-install and scripts/test-vm: clean Debian roots, and a container booted from one.

CACHE=${HEEDFUL_MACHINES:-/var/tmp/heedful-machines}
export DEBIAN_FRONTEND=noninteractive

need_packages() {
    [[ $EUID == 0 ]] || { echo "Run this as root: it builds and boots a Debian system." >&2; exit 1; }
    dpkg -s "$@" >/dev/null 2>&1 || { apt-get update -qq && apt-get install -qq --no-install-recommends "$@"; }
}

# clean_root SUITE: makes $CACHE/SUITE, which has systemd and nothing of Python or sound.
clean_root() {
    [[ -e $CACHE/$1.done ]] && return
    rm -rf "${CACHE:?}/$1"
    mkdir -p "$CACHE"
    debootstrap --variant=minbase --include=systemd-sysv,dbus,sudo,ca-certificates "$1" "$CACHE/$1" >/dev/null
    touch "$CACHE/$1.done"
}

# in_root ROOT COMMAND...: runs a command in a root that is not booted.
in_root() { unshare --mount --pid --fork --mount-proc="$1/proc" chroot "$@"; }

# kernel_root: makes $CACHE/kernel, a clean root with Debian's kernel and gpio-sim, which Debian leaves out.
kernel_root() {
    local root=$CACHE/kernel
    [[ -e $root.done ]] && return
    clean_root bookworm
    rm -rf "$root"
    cp -a "$CACHE/bookworm" "$root"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
    in_root "$root" bash -es >/dev/null <<'INSIDE'
apt-get install -qq --no-install-recommends udev kmod initramfs-tools zstd xz-utils make
printf 'MODULES=list\nCOMPRESS=zstd\nCOMPRESSLEVEL=1\n' >/etc/initramfs-tools/conf.d/small
printf '%s\n' virtio_pci virtio_blk ext4 crc32c_generic >>/etc/initramfs-tools/modules
apt-get install -qq --no-install-recommends linux-image-amd64 linux-headers-amd64
kernel=$(ls /lib/modules)
mkdir /tmp/sim && cd /tmp/sim
apt-get download -qq linux-source-6.1
dpkg -x linux-source-*.deb source
tar -xf source/usr/src/linux-source-6.1.tar.xz --occurrence --strip-components=3 \
    linux-source-6.1/{drivers/gpio/gpio-sim.c,drivers/gpio/gpiolib.h,kernel/irq/irq_sim.c}
# irq_sim is written to be built in: as a module it needs a licence and an exported call.
sed -i -e 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' \
    -e '1i #include <linux/module.h>' -e '$a MODULE_LICENSE("GPL");' irq_sim.c
echo 'obj-m := irq_sim.o gpio-sim.o' >Kbuild
make -C "/lib/modules/$kernel/build" M="$PWD" modules
install -D -t "/lib/modules/$kernel/extra" irq_sim.ko gpio-sim.ko
depmod "$kernel"
apt-get clean
rm -rf /tmp/sim
INSIDE
    touch "$root.done"
}
