module fields
  implicit none
  type field
    real, allocatable :: u(:)
    integer :: steps
  end type
contains
  subroutine relax(f, n, total)
    class(field) :: f(:)
    integer :: n, i
    real :: total, spare(4)
    !$omp target teams distribute parallel do num_teams(2) map(always, to: f(1)%u, spare(1:n)) reduction(+: total)
    do i = 1, n
      total = total + f(1)%u(i) * spare(2)
    end do
  end subroutine
end module
