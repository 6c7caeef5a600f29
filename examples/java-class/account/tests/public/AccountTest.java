import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class AccountTest {
    private final Account account = new Account();

    @Test
    void startsEmpty() {
        assertEquals(0, account.balance());
    }

    @Test
    void keepsWhatIsLeft() {
        account.deposit(500);
        account.withdraw(120);
        assertEquals(380, account.balance());
    }
}
