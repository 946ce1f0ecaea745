# Runs a command that can write only to the given folders, and to devices.
#
#   perl confine.pl [--setsid] MODE REPORT WRITABLE... -- PRIVATE... -- COMMAND...
#
# MODE     what happens
# open     Nothing is confined.
# quick    Landlock confines the command, which takes this process's place.
# watched  The same, but this process stays as the command's parent, and judges each of its calls that
#          would change a file (watch.pl, admit.pl). That is how offcut learns what to make private.
#          Each PRIVATE folder is covered with an overlay that ends with the command (overlay.pl).
#
# Records are appended to REPORT, each ended by a NUL:
#
# watching        The command's calls are seen.
# unstarted       The system would not execute the command.
# broken WHY      The sandbox could not be set up, and the command has not run.
# private FOLDER  The command has changed its private copy of this folder.
# denied FOLDER   It has tried to change this folder, and has no copy of it.
# foreign PATH    It has tried to change this file or folder, which an overlay cannot copy by itself.
#
# It is Perl because Java 17 cannot make a system call, and it loads no module, to start quickly. For
# the same reason, the parts that most commands never need are in files of their own.

our ($O_PATH, $ENOENT) = (0x200000, 2);
my ($CANNOT_EXECUTE, $NOT_FOUND, $PR_SET_NO_NEW_PRIVS) = (126, 127, 38);

# Landlock's system calls, and its rights from <linux/landlock.h> with the version that brought each.
my ($CREATE_RULESET, $ADD_RULE, $RESTRICT_SELF) = (444, 445, 446);
my ($ASK_VERSION, $RULE_PATH_BENEATH) = (1, 1);
my ($WRITE_FILE, $MAKE_AND_REMOVE) = (1 << 1, 0x1ff0);
my ($REFER, $REFER_SINCE) = (1 << 13, 2);
my ($TRUNCATE, $TRUNCATE_SINCE) = (1 << 14, 3);
my ($SCOPE_SIGNAL, $SCOPE_SINCE) = (1 << 1, 6);

# The numbers of other system calls differ by processor, which an ELF header names.
our ($X86_64, $AARCH64) = (62, 183);
my %NUMBERS = ($X86_64 => {prctl => 157, setsid => 112}, $AARCH64 => {prctl => 167, setsid => 157});

our @SHARED_MEMORY = qw(/dev/shm /dev/hugepages /dev/mqueue);

# The devices that a compiler writes to: for unwanted output, and to ask which GPU there is.
my $OF_TOOLS = qr/^(null|zero|full|tty|dri|kfd|dxg|nvidia.*)$/;

our ($machine, %number, $report_name, @writable, @private);
my ($report, %reported);

sub load { require $0 =~ s{[^/]*\z}{$_[0]}r }
sub call { my ($name, @arguments) = @_; syscall($number{$name}, @arguments) }
sub handle { my $handle; sysopen($handle, $_[0], $O_PATH) ? $handle : undef }
sub link_to { '/proc/self/fd/' . fileno $_[0] }
sub real_path { my $handle = handle($_[0]); $handle ? readlink link_to($handle) : undef }
sub within { my $path = shift; (grep { $_ eq '/' || index("$path/", "$_/") == 0 } @_)[0] }
sub report { syswrite $report, "@_\0" unless $reported{"@_"}++ }
sub fail { report('broken', "cannot $_[0]: $!"); exit $CANNOT_EXECUTE }

# Takes the paths up to the next "--" from the arguments.
sub paths {
  my @paths;
  push @paths, shift @ARGV while $ARGV[0] ne '--';
  shift @ARGV;
  grep { defined } map { real_path($_) } @paths;
}

# The entries of /dev whose names match, without shared memory, which holds the user's files.
sub devices {
  my $names = shift;
  opendir my $dev, '/dev' or return;
  grep { !-l && !within($_, @SHARED_MEMORY) } map { "/dev/$_" } grep { /$names/ } readdir $dev;
}

# From here on, only these can be written: the existing files below the first paths, the files in the
# shared folders, and all in the writable and the private folders.
sub restrict {
  my ($existing, $shared) = @_;
  my $version = syscall($CREATE_RULESET, 0, 0, $ASK_VERSION);
  my $write = $WRITE_FILE | ($version >= $TRUNCATE_SINCE ? $TRUNCATE : 0);
  my $change = $write | $MAKE_AND_REMOVE;
  my $all = $change | ($version >= $REFER_SINCE ? $REFER : 0);
  my $handled = pack 'QQQ', $all, 0, $version >= $SCOPE_SINCE ? $SCOPE_SIGNAL : 0;
  my $rules = syscall($CREATE_RULESET, $handled, length $handled, 0);
  $rules >= 0 or fail('use Landlock');
  my %rights = (
    (map { $_ => $write } @$existing),
    (map { $_ => $change } @$shared),
    (map { $_ => $all } @writable, @private));
  for my $path (keys %rights) {
    my $handle = handle($path) or next;
    my $rule = pack 'Ql', $rights{$path}, fileno $handle;
    syscall($ADD_RULE, $rules, $RULE_PATH_BENEATH, $rule, 0) == 0 or fail("open $path for writing");
  }
  syscall($RESTRICT_SELF, $rules, 0) == 0 or fail('use Landlock');
}

# Landlock and seccomp both ask for this.
sub give_up_privileges { call('prctl', $PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) }

sub become {
  exec { $_[0] } @_;
  my $status = $! == $ENOENT ? $NOT_FOUND : $CANNOT_EXECUTE;
  print STDERR "cannot execute $_[0]: $!\n";
  report('unstarted');
  exit $status;
}

delete @ENV{qw(PERL_SKIP_LOCALE_INIT PERL_BADLANG)};
my $starts_session = $ARGV[0] eq '--setsid' && shift;
my $mode = shift;
$report_name = shift;
open $report, '>>', $report_name or die "cannot write $report_name: $!\n";
open my $perl, '<', '/proc/self/exe' or fail('read /proc');
sysread $perl, my $elf_header, 20;
$machine = unpack 'x18 S', $elf_header;
%number = %{$NUMBERS{$machine} // fail('know this processor')};

call('setsid') if $starts_session;
@writable = paths();
my @wanted = grep { $_ ne '/' } paths();
if ($mode eq 'watched') {
  load('watch.pl');
  exit watch(\@wanted, @ARGV);
}
if ($mode eq 'quick') {
  give_up_privileges();
  restrict(['/proc', devices($OF_TOOLS)], []);
}
become(@ARGV);
