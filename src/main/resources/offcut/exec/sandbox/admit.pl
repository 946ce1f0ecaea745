# The part of confine.pl that judges a call which would change a file.

our (@SHARED_MEMORY, @writable, @private, @shared, %made, $tmp);
my ($O_TMPFILE, $O_EXCL, $AT_FDCWD, $PATH_MAX, $AF_UNIX) = (0x400000, 0x80, -100, 4096, "\x01\0");

# What a call does, and which of its arguments are paths. In openat and its like, each
# path follows its folder's descriptor. Landlock does not see the calls that "alter".
my %CALLS = qw(open open:0 openat open:1 creat open:0 bind make:1 mkdir make:0 mkdirat make:1
  mknod make:0 mknodat make:1 link make:1 linkat make:3 symlink make:1 symlinkat make:2
  unlink remove:0 unlinkat remove:1 rmdir remove:0 rename move:0:1 renameat move:1:3
  renameat2 move:1:3 truncate alter:0 chmod alter:0 fchmodat alter:1 fchmodat2 alter:1
  chown alter:0 lchown alter:0 fchownat alter:1 utime alter:0 utimes alter:0 utimensat alter:1);

# The real path that an argument of a call names: '' if it names none, and undef if unreadable.
sub target {
  my ($thread, $name, $follows, $at, $address) = @_;
  return '' unless $address;
  my ($memory, $path);
  sysopen($memory, "/proc/$thread/mem", 0) or return undef;
  sysseek($memory, $address, 0) && sysread($memory, $path, $PATH_MAX) or return '';
  return '' if $name eq 'bind' && $path !~ s/^$AF_UNIX//;
  $path =~ s/\0.*//s;
  # These mean something else to this process.
  return '' if $path eq '' || $path =~ m{^/(proc/(thread-)?self/|dev/(fd/|std))};
  $path = "/proc/$thread/" . ($at == $AT_FDCWD ? 'cwd' : "fd/$at") . "/$path" if $path !~ m{^/};
  return real_path($path) // '' if $follows && -e $path;
  my ($folder, $last) = $path =~ m{^(.*/)([^/]+)/*\z}s or return '';
  $folder = real_path($folder) // return '';
  $folder eq '/' ? "/$last" : "$folder/$last";
}

# The change that is being judged: what is done to which path, in which folder, with which flags.
my ($action, $path, $exists, $folder, $flags);

sub is_unnamed { $action eq 'open' && $flags & $O_TMPFILE }

# As tmpfile, mkstemp and mkdtemp make them.
sub is_unique { is_unnamed() || !$exists && ($action eq 'open' ? $flags & $O_EXCL : $flags == 0700) }

sub is_device { within($path, qw(/dev /proc /sys)) && !within($path, @SHARED_MEMORY) }

# The first row whose condition holds says what is done, which returns whether the call may go on.
my @POLICY = (
  # The test's own files.
  [sub { $path !~ m{^/} || within($path, @writable) }, sub { 1 }],
  # A call that fails by itself, with the error that the program expects.
  [sub { $exists ? $action eq 'make' : $action =~ /remove|alter/ }, sub { 1 }],
  # A scratch file that the command has made.
  [sub { within($path, keys %made) }, sub { 1 }],
  # A private copy.
  [sub { within($path, @private) }, sub { report_foreign(); report('private', within($path, @private)); 1 }],
  # Devices can be opened, and no more.
  [\&is_device, sub { $action eq 'open' }],
  # A new file in shared memory, or one of a unique name in /tmp. It is removed at the end.
  [sub { grep { $_ eq $folder } @shared and $folder eq $tmp ? is_unique() : !$exists || is_unnamed() }, \&admit_scratch],
  # A file of the user's. If they could have changed it, the test runs again with a private copy.
  [sub { 1 }, sub { report_foreign(), report('denied', $folder) if -w $folder || -w $path; 0 }]);

sub admit_scratch {
  $made{$path} = 1 unless is_unnamed();
  report('private', $tmp) if $folder eq $tmp;
  1;
}

# A user namespace maps only the user and their primary group, and an overlay copies nothing that has
# another owner or group. So overlay.pl must copy the file, or make the folder, beforehand.
sub report_foreign {
  for my $entry ($folder, $action eq 'make' ? () : $path) {
    my ($user, $group) = (lstat $entry)[4, 5] or next;
    report('foreign', $entry) if ($user != $> || $group != $) + 0) && (-f _ || -d _);
  }
}

# Says whether a call may go on to Landlock.
sub admits {
  my ($thread, $name, @arguments) = @_;
  ($action, my @places) = split /:/, $CALLS{$name};
  my $admitted = 1;
  for my $place (@places) {
    my $at = $name =~ /(?<!cre)at2?$/ ? unpack('l', pack 'L', $arguments[$place - 1]) : $AT_FDCWD;
    my $follows = $action =~ /open|alter/ && $name ne 'lchown';
    # Landlock alone judges a process that cannot be read, unless it has left /tmp open.
    $path = target($thread, $name, $follows, $at, $arguments[$place]) // return !within($tmp, @shared);
    $flags = $name =~ /^open|^mkdir/ ? $arguments[$place + 1] : 0;
    $exists = lstat $path;
    $folder = is_unnamed() ? $path : $path =~ s{(?<=.)/[^/]*\z|(?<=^/)[^/]*\z}{}r;
    for my $row (@POLICY) {
      next unless $row->[0]->();
      $admitted = 0 unless $row->[1]->();
      last;
    }
  }
  $admitted;
}

1;
