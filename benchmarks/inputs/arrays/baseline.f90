! The other side of benchmarks/arrays.py. Fortran's arrays are column-major, so
! each shape is reversed here, and the two sides move the same bytes.
! Usage: array_baseline CASE SIZE RUNS. Prints a checksum and seconds for each run.
program baseline
  implicit none
  character(32) :: name, word
  integer :: n, runs, run, i, j
  integer(8) :: begun, ended, rate
  real(8), allocatable :: a(:, :), r(:, :), row(:), packed(:)
  logical(1), allocatable :: mask(:, :)
  integer, allocatable :: shifts(:)

  call get_command_argument(1, name)
  call get_command_argument(2, word)
  read (word, *) n
  call get_command_argument(3, word)
  read (word, *) runs

  allocate (a(n, n), r(n, n))
  do j = 1, n
    do i = 1, n
      a(i, j) = real(noise(int(j - 1, 8)*n + i - 1), 8)
    end do
  end do
  row = a(:, 1)
  mask = a < 128
  shifts = int(row) - 128

  do run = 1, runs
    call system_clock(begun, rate)
    select case (name)
    case ("cshift_0"); r = cshift(a, 3, 2)
    case ("cshift_1"); r = cshift(a, 3, 1)
    case ("cshift_each_0"); r = cshift(a, shifts, 2)
    case ("cshift_each_1"); r = cshift(a, shifts, 1)
    case ("eoshift_0"); r = eoshift(a, 3, 1d0, 2)
    case ("eoshift_1"); r = eoshift(a, 3, 1d0, 1)
    case ("eoshift_each_0"); r = eoshift(a, shifts, row, 2)
    case ("eoshift_each_1"); r = eoshift(a, shifts, row, 1)
    case ("pack"); packed = pack(a, mask)
    case ("spread_0"); r = spread(row, 2, n)
    case ("spread_1"); r = spread(row, 1, n)
    case ("transpose"); r = transpose(a)
    case ("matmul"); call dgemm("N", "N", n, n, n, 1d0, a, n, a, n, 0d0, r, n)
    case ("matmul_transpose"); call dgemm("N", "T", n, n, n, 1d0, a, n, a, n, 0d0, r, n)
    case default; error stop "unknown case"
    end select
    call system_clock(ended)
    if (allocated(packed)) then
      print *, checksum(packed, size(packed)), real(ended - begun, 8)/rate
    else
      print *, checksum(r, size(r)), real(ended - begun, 8)/rate
    end if
  end do

contains

  integer(8) function noise(k)
    integer(8), intent(in) :: k
    noise = iand(ishft(iand(k*40503, 16777215_8)**2, -20), 255_8)
  end function

  integer(8) function checksum(values, count)
    integer, intent(in) :: count
    real(8), intent(in) :: values(0:count - 1)
    integer :: k
    checksum = 0
    do k = 0, count - 1
      checksum = checksum + int(values(k), 8)*(iand(k, 1023) + 1)
    end do
  end function
end program
