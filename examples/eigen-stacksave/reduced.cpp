struct Matrix
  {
  template<typename T0>
                      Matrix(const T0 )
    ;
};
int width;

  __attribute__((always_inline)) void weigh() {
    for (; width; )
      width = 0;
    Matrix view(__builtin_alloca (width));
    }
void smooth( ) {
  #pragma omp target 
  weigh();
  }

