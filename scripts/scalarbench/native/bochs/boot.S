/* Reset vector -> long mode with x87/SSE/AVX/AVX-512 state enabled -> kmain().
 * This is the whole "BIOS": a 64 KiB ROM, visible at 0xF0000. */
#define ROM 0xF0000
#define PAGE_TABLES 0x100000                    /* as in kernel.c */
        .section .boot, "ax"
        .code16
rom:    cli
        cld
        lgdtl   %cs:(gdtr - rom)
        mov     $0x11, %eax                     /* PE, ET; caches on */
        mov     %eax, %cr0
        ljmpl   $0x18, $pm32
        .code32
pm32:   mov     $0x10, %ax
        mov     %ax, %ds
        mov     %ax, %es
        mov     %ax, %ss
        xor     %eax, %eax                      /* clear page tables and .bss */
        xor     %edi, %edi
        mov     $0x8000, %ecx
        rep stosl
        movl    $0x2003, 0x1000                 /* identity map 256 MiB in 4 KiB pages */
        movl    $0x3003, 0x2000
        mov     $0x3000, %edi
        mov     $PAGE_TABLES + 3, %eax
1:      mov     %eax, (%edi)
        add     $8, %edi
        add     $0x1000, %eax
        cmp     $0x3000 + 8 * 128, %edi
        jb      1b
        mov     $PAGE_TABLES + 8, %edi          /* page 0 stays unmapped: NULL faults */
        mov     $0x1003, %eax
2:      mov     %eax, (%edi)
        add     $8, %edi
        add     $0x1000, %eax
        cmp     $0x10000000, %eax
        jb      2b
        mov     $0x1000, %eax
        mov     %eax, %cr3
        mov     $0x40620, %eax                  /* OSXSAVE OSXMMEXCPT OSFXSR PAE */
        mov     %eax, %cr4
        mov     $0xC0000080, %ecx               /* EFER: LME, SCE */
        rdmsr
        or      $0x101, %eax
        wrmsr
        mov     $0x80000033, %eax               /* PG NE ET MP PE */
        mov     %eax, %cr0
        ljmp    $0x08, $lm64
        .code64
lm64:   mov     $0x90000, %esp
        mov     $0xD, %eax                      /* XCR0 = 0xE7 & what this model has */
        xor     %ecx, %ecx
        cpuid
        and     $0xE7, %eax
        xor     %edx, %edx
        xor     %ecx, %ecx
        xsetbv
        fninit
        mov     $0x20, %eax
        ltr     %ax
        call    kmain

/* The program runs in ring 0; SYSCALL works there too. Return with a jump. */
        .globl  syscall_entry
syscall_entry:
        mov     %rsp, 0x8FFF8
        mov     $0x8FFF8, %esp
        .irp r, rcx, r11, rax, r9, r8, r10, rdx, rsi, rdi
        push    %\r
        .endr
        mov     %rsp, %rdi
        mov     %rax, %rsi
        call    do_syscall
        .irp r, rdi, rsi, rdx, r10, r8, r9, r11
        pop     %\r
        .endr
        mov     (%rsp), %r11
        popfq
        pop     %rcx
        pop     %rsp
        jmp     *%rcx

        .globl  fault_stubs
        .balign 16
fault_stubs:
        .set    n, 0
        .rept   32
        .balign 16
        push    %rdi
        mov     $n, %edi
        jmp     3f
        .set    n, n + 1
        .endr
3:      .irp r, rax, rcx, rdx, rsi, r8, r9, r10, r11
        push    %\r
        .endr
        lea     72(%rsp), %rsi
        call    fault
        .irp r, r11, r10, r9, r8, rsi, rdx, rcx, rax, rdi
        pop     %\r
        .endr
        iretq

/* Faults get a stack of their own, and so spare the program's red zone. */
tss:    .fill   36
        .quad   0x80000

        .balign 8
gdt:    .quad   0, 0x00AF9B000000FFFF, 0x00CF93000000FFFF, 0x00CF9B000000FFFF
        .word   103
        .long   tss + 0x89000000                /* three bytes of address, and a type */
        .fill   10
gdtr:   .word   47
        .long   gdt

        .section .reset, "ax"
        .code16
        ljmp    $(ROM >> 4), $0
        .balign 16, 0
        .section .note.GNU-stack, "", @progbits
