subroutine decay(f)
  implicit none
  type field_t
    real, allocatable :: u(:)
  end type
  class(field_t) f(:)
  !$omp target map(f(1)%u)
  !$omp end target
end
