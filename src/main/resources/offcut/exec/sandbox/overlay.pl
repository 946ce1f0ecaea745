# The part of confine.pl that makes private copies of folders.

our @writable;
my ($CLONE_NEWNS, $CLONE_NEWUSER, $MS_BIND, $MS_REC) = (0x20000, 0x10000000, 0x1000, 0x4000);
my ($BLOCK_BYTES, $PERMISSIONS) = (1 << 16, 07777);

sub put { my $file; open($file, '>', $_[0]) && syswrite $file, $_[1] }

# Enters a user and a mount namespace as the same user, with a tmpfs for the overlays' changes.
sub enter_namespace {
  my ($changes, $user, $group) = (shift, $>, $) + 0);
  call('unshare', $CLONE_NEWUSER | $CLONE_NEWNS) == 0
    && put('/proc/self/setgroups', 'deny')
    && put('/proc/self/uid_map', "$user $user 1")
    && put('/proc/self/gid_map', "$group $group 1")
    && call('mount', 'tmpfs', $changes, 'tmpfs', 0, 'size=25%') == 0;
}

# Copies a file, or makes a folder, in the upper layer of the overlay that will cover it.
sub copy_up {
  my ($path, $folder, $upper) = @_;
  my @names = split m{/}, substr $path, 1 + length $folder;
  my $file = -d $path ? undef : pop @names;
  mkdir $upper .= "/$_" for @names;
  return unless defined $file;
  open my $from, '<', $path or return;
  open my $to, '>', "$upper/$file" or fail("copy $path");
  while (sysread $from, my $block, $BLOCK_BYTES) {
    syswrite($to, $block) == length $block or fail("copy $path");
  }
  my ($mode, $read, $written) = (stat $from)[2, 8, 9];
  chmod $mode & $PERMISSIONS, $to;
  utime $read, $written, $to;
}

# Covers the outermost folders among some paths with overlays, and returns those for which that worked.
# The other paths are copied into the overlays.
sub make_private {
  my ($changes, @paths) = @_;
  mkdir $changes;
  # Some systems let a process into a namespace and then refuse it the rest, so a child goes first.
  my $scout = fork // fail('fork');
  exit !enter_namespace($changes) unless $scout;
  waitpid $scout, 0;
  return if $?;
  enter_namespace($changes) or fail('enter a namespace');
  my ($here, $store, $layer, @covered) = (real_path('.'), handle($changes), 0);
  my %real = map { $_ => handle($_) } @writable;
  for my $folder (grep { -d } sort @paths) {
    next if within($folder, @covered);
    my $lower = handle($folder) or next;
    $layer++;
    my ($upper, $work) = map { link_to($store) . "/$_$layer" } qw(upper work);
    mkdir $_ for $upper, $work;
    copy_up($_, $folder, $upper) for grep { $_ ne $folder && within($_, $folder) } @paths;
    my $layers = 'lowerdir=' . link_to($lower) . ",upperdir=$upper,workdir=$work,userxattr";
    push @covered, $folder if call('mount', 'overlay', $folder, 'overlay', 0, $layers) == 0;
  }
  for my $folder (grep { within($_, @covered) } sort @writable) {
    call('mount', link_to($real{$folder}), $folder, 0, $MS_BIND | $MS_REC, 0) == 0
      or fail("keep $folder writable");
  }
  chdir $here or fail("enter $here");
  @covered;
}

1;
